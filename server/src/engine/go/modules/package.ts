import type { Location, Span } from '../../text/location';
import type { Release } from '../generator/release';
import { readMarkers, type Marker } from '../markers/read';
import type { Declarations, Import, TypeDeclaration } from '../syntax/declarations';
import type { SourceFile } from './source-file';

/** A type declaration where it stands now. */
export interface NamedType {
  readonly package: Package;
  readonly file: SourceFile;
  /** What the offsets in `declaration` count from. */
  readonly base: number;
  readonly declaration: TypeDeclaration;
}

export function locateIn({ file, base }: NamedType, span: Span): Location {
  return file.locate({ start: base + span.start, end: base + span.end });
}

export function declarationsOf(file: SourceFile, keyword: string): Declarations[] {
  return file.syntax.blocks.filter(({ block }) => block.keyword === keyword).map(({ block }) => block.declarations);
}

export function importsOf(file: SourceFile): Import[] {
  return declarationsOf(file, 'import').flatMap(({ imports }) => imports);
}

/** The files of one folder at one moment. An edit to it, or to a package that it uses, makes a new one. */
export class Package {
  readonly name: string;
  private readonly finders = new Map<string, () => NamedType | undefined>();
  private readonly found = new Map<string, NamedType | undefined>();
  private marshalers?: Set<string>;

  constructor(
    readonly folder: string,
    readonly files: readonly SourceFile[],
    readonly isFetched: boolean,
    /** Known for a package that was first reached by an import. */
    readonly importPath?: string,
  ) {
    this.name = files.find((file) => file.syntax.packageName !== '')?.syntax.packageName ?? '';
    for (const file of files) {
      for (const { start, block } of file.syntax.blocks) {
        if (block.keyword !== 'type') continue;
        for (const name of block.typeName ? [block.typeName] : block.declarations.types.map((type) => type.name)) {
          this.finders.set(name, () => {
            const declaration = block.declarations.types.find((type) => type.name === name);
            return declaration && { package: this, file, base: start, declaration };
          });
        }
      }
    }
  }

  type(name: string): NamedType | undefined {
    if (!this.found.has(name)) this.found.set(name, this.finders.get(name)?.());
    return this.found.get(name);
  }

  /** Parses them all. */
  types(): NamedType[] {
    return [...this.finders.keys()].flatMap((name) => this.type(name) ?? []);
  }

  declaresMethod(typeName: string, method: string): boolean {
    this.marshalers ??= new Set(this.declarations('func').map(({ marshaler }) => `${marshaler?.receiver}.${marshaler?.method}`));
    return this.marshalers.has(`${typeName}.${method}`);
  }

  constantsOf(typeName: string): string[] {
    return this.declarations('const').flatMap(({ constants }) => constants.filter(({ type }) => type === typeName).map(({ value }) => value));
  }

  markers(release: Release): Marker[] {
    return this.files.flatMap((file) => readMarkers(file.syntax.looseMarkers, 'package', release).known);
  }

  private declarations(keyword: string): Declarations[] {
    return this.files.flatMap((file) => declarationsOf(file, keyword));
  }
}

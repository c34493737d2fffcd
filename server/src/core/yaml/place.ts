import type { Path } from '../model/path';
import { startOfFile, type Location } from '../text/location';
import type { YamlFile } from './file';
import { headOf, rootOf, trace } from './navigate';
import { currentOffset } from './origin';

/** Where the value at `path` is written in a file of one document, such as `Chart.yaml`, from its key or dash to its end. */
export function locationIn(name: string, file: YamlFile, path: Path): Location {
  const document = file.documents.find(({ tree }) => tree?.root.length);
  const trail = document?.tree && trace(rootOf(document.tree), path);
  if (!trail || trail.depth === 0) return startOfFile(name);
  const { reached } = trail;
  return {
    file: name,
    range: file.text.rangeOf({
      start: currentOffset(document, headOf(reached).start),
      end: currentOffset(document, reached.start + reached.node.length),
    }),
  };
}

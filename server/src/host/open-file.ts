import { TextBuffer } from '../core/text/buffer';
import { combine, type Change, type TextEdit } from '../core/text/edit';
import { YamlFile } from '../core/yaml/file';
import { Task } from './task';

let revisions = 0;

/** Text that is not, or not yet, what the disk has. Edits are read only when someone asks, so a burst costs one reading. */
export class OpenFile {
  text: TextBuffer;
  /** Changes with every edit, and is never used again. */
  revision = ++revisions;
  private parsed: YamlFile | undefined;
  private unread: Change | undefined;
  private firstReading: Promise<void> | undefined;
  private readonly lifetime = new Task();

  constructor(
    text: string,
    /** An untitled document is not, and belongs to no project. */
    readonly isOnDisk = true,
  ) {
    this.text = TextBuffer.of(text);
  }

  edit(edit: TextEdit): void {
    this.text = this.text.edit(edit);
    this.revision = ++revisions;
    this.unread = combine(this.unread, { start: edit.start, oldEnd: edit.end, newEnd: edit.start + edit.text.length });
  }

  /** The first reading goes on in steps, and typing meanwhile does not start it again. */
  async yamlWhenRead(): Promise<YamlFile> {
    if (!this.parsed) await (this.firstReading ??= this.readFirst());
    return this.yaml();
  }

  yaml(): YamlFile {
    const { parsed, unread } = this;
    const edit = unread && {
      start: unread.start,
      end: unread.oldEnd,
      text: this.text.slice(unread.start, unread.newEnd),
    };
    this.parsed = parsed && edit ? parsed.edit(edit) : (parsed ?? YamlFile.read(this.text.toString()));
    this.unread = undefined;
    this.text = this.parsed.text;
    return this.parsed;
  }

  close(): void {
    this.lifetime.cancel();
  }

  private async readFirst(): Promise<void> {
    this.unread = undefined;
    const read = await this.lifetime.run(YamlFile.readInSteps(this.text));
    this.parsed ??= read;
  }
}

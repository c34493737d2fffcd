/** Decoding the message that opens a huge file takes a quarter of that opening. Typing in other files need not wait. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { StreamMessageReader, type DataCallback, type Disposable, type Message } from 'vscode-languageserver/node';

const HUGE_BYTES = 8 * 1024 * 1024;
const PIECE_BYTES = 256 * 1024;
const HEAD_BYTES = 4096;
const TEXT_START = /^.*?"text"\s*:\s*"/s;

interface Received extends Message {
  readonly method?: string;
  readonly params?: { readonly textDocument?: { readonly uri?: string; readonly text?: string } };
  /** Set on one whose text is yet to be decoded. */
  readonly whole?: () => Promise<Received>;
}

/** A space is never part of an escape or of another character, so a string can be cut there. */
async function withText(message: Received, body: Buffer, start: number, end: number): Promise<Received> {
  const pieces: string[] = [];
  for (let at = start; at < end; await nextTurn()) {
    const space = body.indexOf(' ', at + PIECE_BYTES);
    const next = space < 0 ? end : Math.min(end, space);
    pieces.push(JSON.parse(`"${body.toString('utf8', at, next)}"`));
    at = next;
  }
  return { ...message, params: { textDocument: { ...message.params?.textDocument, text: pieces.join('') } } };
}

/** Editors write the text last. Any other message is decoded at once. */
function decode(body: Buffer): Received {
  const atOnce = (): Received => JSON.parse(body.toString());
  const head = body.toString('latin1', 0, body.length < HUGE_BYTES ? 0 : HEAD_BYTES);
  const start = head.includes('"textDocument/didOpen"') ? TEXT_START.exec(head)?.[0].length : undefined;
  if (start === undefined) return atOnce();
  const end = body.lastIndexOf('"');
  try {
    const message: Received = JSON.parse(body.toString('utf8', 0, start) + body.toString('utf8', end));
    return { ...message, whole: () => withText(message, body, start, end).catch(atOnce) };
  } catch {
    return atOnce();
  }
}

/** Whether the two may change places: they are about different documents. */
function isIndependent(message: Received, earlier: Received): boolean {
  const [uri, other] = [message, earlier].map(({ params }) => params?.textDocument?.uri);
  return uri !== undefined && (other === undefined ? earlier.method === '$/cancelRequest' : other !== uri);
}

export class OvertakingReader extends StreamMessageReader {
  /** By the protocol, the status with which to exit once the input ends. */
  exitStatus = 1;
  private readonly waiting: Received[] = [];

  constructor(input: NodeJS.ReadableStream) {
    const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
    super(input, {
      contentTypeDecoder: { name: 'application/json', decode: async (bytes) => decode(asBuffer(bytes)) },
    });
  }

  override listen(deliver: DataCallback): Disposable {
    return super.listen((message: Received) => {
      if (message.method === 'shutdown') this.exitStatus = 0;
      if (!message.whole && this.waiting.every((earlier) => isIndependent(message, earlier))) deliver(message);
      else if (this.waiting.push(message) === 1) void this.deliverWaiting(deliver);
    });
  }

  private async deliverWaiting(deliver: DataCallback): Promise<void> {
    for (let [first] = this.waiting; first; [first] = this.waiting) {
      try {
        deliver((await first.whole?.()) ?? first);
      } catch (error) {
        this.fireError(error);
      }
      this.waiting.shift();
    }
  }
}

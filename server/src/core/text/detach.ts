/** A copy that does not keep alive the text it was cut from, as a V8 slice would. */
export function detach(slice: string): string {
  return slice.length < 13 ? slice : (' ' + slice).slice(1);
}

/** A script or style sheet, bundled for a browser. See scripts/embedded.mjs. */
declare module '*?embedded' {
  const text: string;
  export default text;
}

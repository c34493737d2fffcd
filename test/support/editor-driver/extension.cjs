const { createServer } = require('node:http');
const { json } = require('node:stream/consumers');
const vscode = require('vscode');

async function answer(request) {
  try {
    const { source, argument } = await json(request);
    return JSON.stringify({ result: await new Function('require', `return ${source}`)(require)(vscode, argument) });
  } catch (error) {
    return JSON.stringify({ error: error?.stack ?? String(error) });
  }
}

// The socket is in the test's own private folder.
exports.activate = ({ subscriptions }) => {
  const server = createServer(async (request, response) => response.end(await answer(request)));
  server.listen(process.env.KUBEFIT_DRIVER_SOCKET);
  subscriptions.push({ dispose: () => server.close() });
};

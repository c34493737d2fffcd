/** From opening the largest CRD to its diagnostics, in servers that have just started. */
import { LARGEST_CRD, largestCrd } from './inputs';
import { faster, inTurns, printRatios } from './measuring';
import { OWN, opened, peerServer } from './servers';

const ROUNDS = 5;

const opening = (server, options?) => async () => {
  const session = await opened(server, LARGEST_CRD, largestCrd, options);
  session.client.stop();
  return session.opening;
};

const peer = peerServer();
const atOnce = { settling: 0 };
const [peerLater, ownLater, peerAtOnce, ownAtOnce] = await inTurns(ROUNDS, [
  opening(peer),
  opening(OWN),
  opening(peer, atOnce),
  opening(OWN, atOnce),
]);
printRatios([
  faster('Opening, a second after the start, against the peer', ownLater, peerLater, 8),
  faster('Opening, straight after the start, against the peer', ownAtOnce, peerAtOnce, 8),
]);

import { tuneV8 } from '../host/v8-settings';
import { isWorker } from '../host/worker';
import { serveAsWorker } from '../index';

tuneV8();
void (isWorker() ? serveAsWorker() : import('./server').then(({ startServer }) => startServer()));

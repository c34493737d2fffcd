import { collectGarbageEarly } from '../host/heap';
import { startServer } from './server';

collectGarbageEarly();
startServer();

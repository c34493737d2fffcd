import { tuneV8 } from '../host/v8-settings';
import { startServer } from './server';

tuneV8();
startServer();

import type { Feature } from '../feature';
import { IMMUTABLE_FIELD } from './upgrade/immutable-field';
import { STORED_VERSION_REMOVED } from './upgrade/stored-version-removed';

export const upgrades: Feature = { title: 'Upgrades', codes: [STORED_VERSION_REMOVED, IMMUTABLE_FIELD] };

import type { Feature } from '../workspace/feature';
import { derivedTooLong } from './derived-too-long';
import { NAMES_COLLIDE, RELEASE_NAME_LIMIT } from './release-name/codes';
import { tooLong } from './too-long';
import { tooMany } from './too-many';
import { undeletable } from './undeletable';

export const lengths: Feature = {
  title: 'Lengths and counts',
  rules: [tooLong, tooMany, derivedTooLong, undeletable],
  codes: [RELEASE_NAME_LIMIT, NAMES_COLLIDE],
};

import { OTHER_CODES, RULES } from '../rules/all';
import { hintsHooks } from './editor/hints';
import { hoverHooks } from './editor/hover';
import type { Feature } from './feature';
import { applyModeFix } from './fix/apply-mode';
import { silenceFix } from './fix/silence';
import { FIX_SETTING } from '../fixes/settings';

/** What holds for every object, wherever it comes from. */
export const sizes: Feature = {
  title: 'Sizes and input',
  settings: [FIX_SETTING],
  rules: RULES,
  codes: OTHER_CODES,
  fixes: [applyModeFix, silenceFix],
  editor: [hintsHooks, hoverHooks],
};

/** A small operator, laid out as kubebuilder does. */
import { CORE, apiFile, moduleFiles } from './toolchain';

export const CRD_FILE = 'config/crd/bases/example.com_ferries.yaml';
export const TYPES_FILE = 'api/v1/ferry_types.go';

export const makefile = (options = 'crd', after = '') => `CONTROLLER_TOOLS_VERSION ?= v0.21.0

manifests:
\t$(CONTROLLER_GEN) ${options} paths="./..." output:crd:artifacts:config=config/crd/bases
${after}`;

export function ferryTypes(fields: string, imports = [CORE]) {
  return apiFile('\tSpec FerrySpec `json:"spec"`', {
    imports,
    above: '// +kubebuilder:storageversion\n',
    below: `\ntype FerrySpec struct {\n${fields}\n}\n`,
  });
}

export const TEMPLATE = '\t// Template is what a ferry runs.\n\tTemplate corev1.PodTemplateSpec `json:"template"`';

export const operatorFiles = (types: string, more: Record<string, string> = {}) => ({
  ...moduleFiles(),
  Makefile: makefile(),
  [TYPES_FILE]: types,
  ...more,
});

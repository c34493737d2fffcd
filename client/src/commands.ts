/** The ids that package.json contributes, and those that only views call. */
export const Commands = {
  goToField: 'kubefit.goToField',
  showTreemap: 'kubefit.showTreemap',
  showWorkspace: 'kubefit.showWorkspace',
  scanWorkspace: 'kubefit.scanWorkspace',
  cancelScan: 'kubefit.cancelScan',
  openRow: 'kubefit.openRow',
  openExample: 'kubefit.openExample',
  restartServer: 'kubefit.restartServer',
  showLog: 'kubefit.showLog',
} as const;

- id: kubefit
  name: kubefit
  description: Refuses Kubernetes objects that a cluster would refuse for their size.
  language: node
  entry: kubefit check
  # A changed file may be one part of a chart, a kustomization or a Go package, so the whole repository is checked.
  pass_filenames: false
  files: '(?i)\.(ya?ml|json|go|tpl)$'

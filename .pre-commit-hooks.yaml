- id: kubefit
  name: kubefit
  description: Refuses Kubernetes objects that a cluster would refuse for their size.
  language: node
  entry: kubefit check
  # A file of any type, even a deleted one, may be a part of a chart or a generator's input. So all is checked, always.
  pass_filenames: false
  always_run: true

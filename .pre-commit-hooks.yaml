- id: krmctl-check
  name: krmctl check
  description: Find what a Kubernetes cluster would refuse, or what cannot build. krmctl must be on the PATH.
  language: system
  entry: krmctl check .
  # A change in one file can break another, as when a file that a kustomization names is deleted.
  pass_filenames: false
  always_run: true

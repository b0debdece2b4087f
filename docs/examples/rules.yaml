apiVersion: krmd/v1
kind: Rules
rules:
- name: pinned-images
  selector: {kinds: [Deployment, StatefulSet]}
  path: ..containers[*].image
  require: self.contains(':') && !self.endsWith(':latest')
  message: pin the image to a version

# The REST routes. They stand here, not in the proto, so that the proto needs no imports from googleapis.
type: google.api.Service
config_version: 3
http:
  rules:
    - selector: krmd.v1.KRMService.Patch
      post: /v1/patch
      body: "*"
    - selector: krmd.v1.KRMService.Filter
      post: /v1/filter
      body: "*"
    - selector: krmd.v1.KRMService.Sort
      post: /v1/sort
      body: "*"
    - selector: krmd.v1.KRMService.ApplyDefaults
      post: /v1/apply-defaults
      body: "*"
    - selector: krmd.v1.KRMService.Run
      post: /v1/run
      body: "*"
    - selector: krmd.v1.KRMService.Get
      post: /v1/get
      body: "*"
    - selector: krmd.v1.KRMService.Check
      post: /v1/check
      body: "*"
    - selector: krmd.v1.KRMService.ParseOperation
      post: /v1/parse-operation
      body: "*"
    - selector: krmd.v1.KRMService.ParseTemplate
      post: /v1/parse-template
      body: "*"
    - selector: krmd.v1.KRMService.RenderApp
      post: /v1/render-app
      body: "*"
    - selector: krmd.v1.KRMService.Diff
      post: /v1/diff
      body: "*"
    - selector: krmd.v1.KRMService.Merge
      post: /v1/merge
      body: "*"

version: v2
plugins:
  # Pinned in the product's go.mod: buf's own needs a protobuf pseudo-version.
  - local: [go, tool, protoc-gen-go]
    out: proto
    opt: paths=source_relative
  - local: [go, tool, -modfile=proto/tools/go.mod, protoc-gen-go-grpc]
    out: proto
    opt: paths=source_relative
  # Standalone and under server, so that the client does not link the gateway.
  - local: [go, tool, -modfile=proto/tools/go.mod, protoc-gen-grpc-gateway]
    out: server/internal/gateway
    opt:
      - paths=source_relative
      - standalone=true
      - grpc_api_configuration=proto/routes.yaml
  - local: [go, tool, -modfile=proto/tools/go.mod, protoc-gen-openapiv2]
    out: server/internal/openapi
    strategy: all
    opt:
      - grpc_api_configuration=proto/routes.yaml
      - allow_merge=true
      - merge_file_name=generated
      - openapi_naming_strategy=simple

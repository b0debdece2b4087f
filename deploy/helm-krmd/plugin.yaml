apiVersion: v1
type: postrenderer/v1
name: krmd
version: 1.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: sh
      args: ["${HELM_PLUGIN_DIR}/post-render.sh"]

// Every step and action, with what it does and the arguments of an example. Most fit the manifests that the page starts with.

/**
 * @typedef {object} Snippet
 * @property {string} name
 * @property {string} does
 * @property {string} args
 * @property {string} [kind] What the example of an action selects.
 * @property {string} [comment] It goes above the example of a step.
 */

/** Nobody has the private key, so what is encrypted for it cannot be read. */
const recipient = "age1cup9d6xde5q7ac8h2jqmefspw8p0elz8wxkz2r8t8kmve927df0qhe7x5m";
const keyAdvice = "# Put in your own age key. Nobody can decrypt with this one.";

/** @type {Snippet[]} */
export const steps = [
  { name: "patch", does: "Edit resources with the actions below.", args: "{edits: [upsert: {path: metadata.labels.team, value: shop}]}" },
  { name: "filter", does: "Keep or delete resources.", args: "{keep: {kind: Deployment}}" },
  { name: "sort", does: "Order resources.", args: "{order: install}" },
  { name: "rename", does: "Rename resources. References follow.", args: "{prefix: staging-}" },
  { name: "setNamespace", does: "Move resources to a namespace. References follow.", args: "{namespace: staging}" },
  { name: "add", does: "Append resources.", args: "{resources: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}}" },
  { name: "copy", does: "Copy a value to other places.", args: "{from: {selector: {kind: Deployment}, path: metadata.name}, to: {path: metadata.labels.app}}" },
  { name: "substitute", does: "Replace ${NAME} and $NAME.", args: "{variables: {REGION: eu-west}}" },
  { name: "configMap", does: "Generate a ConfigMap.", args: "{name: flags, data: {mode: fast}}" },
  { name: "secret", does: "Generate a Secret, encrypted for your age key.", args: `{name: login, data: {user: shop}, ageRecipients: [${recipient}]}`, comment: keyAdvice },
  { name: "encrypt", does: "Encrypt Secrets as SOPS does, for your age key.", args: `{ageRecipients: [${recipient}]}`, comment: keyAdvice },
  { name: "applyDefaults", does: "Fill in the Aerospike operator's defaults.", args: "{profile: aerospike-4}" },
];

/** @type {Snippet[]} */
export const actions = [
  { name: "upsert", does: "Replace or add a key.", kind: "Deployment", args: "{path: spec.replicas, value: 5}" },
  { name: "insert", does: "Add a key that must not exist yet.", kind: "Deployment", args: "{path: spec.paused, value: true}" },
  { name: "update", does: "Replace a key that must exist.", kind: "Deployment", args: "{path: spec.replicas, value: 2}" },
  { name: "setDefault", does: "Fill in a missing or null key.", kind: "Deployment", args: "{path: spec.minReadySeconds, value: 10}" },
  { name: "enforce", does: "Add a key, or check that it holds this value.", args: "{path: metadata.labels.owner, value: shop}" },
  { name: "reject", does: "Remove a key.", kind: "Deployment", args: "{path: spec.replicas}" },
  { name: "append", does: "Add to a list.", kind: "Deployment", args: '{path: "..containers[name=app].args", value: --verbose}' },
  { name: "drop", does: "Remove from a list.", kind: "Deployment", args: '{path: "..containers[name=app].envFrom", value: {configMapRef: {name: settings}}}' },
  { name: "merge", does: "Merge a value into a key. A null removes.", args: "{path: metadata, value: {annotations: {owner: shop}}}" },
  { name: "custom", does: "Write the result of a CEL expression.", kind: "Deployment", args: "{path: spec.replicas, expression: self * 2}" },
  { name: "setImage", does: "Change the image of containers.", args: '{name: nginx, tag: "1.28"}' },
  { name: "setLabels", does: "Set labels.", args: "{labels: {stage: staging}}" },
  { name: "setComment", does: "Set or remove a comment.", args: "{path: metadata.name, text: Ask the shop team.}" },
  { name: "setFilename", does: "Name the file that a resource belongs in.", args: '{pattern: "{kind}-{name}.yaml"}' },
  { name: "jsonPatch", does: "Apply a JSON Patch.", kind: "Deployment", args: "{patch: [{op: replace, path: /spec/replicas, value: 4}]}" },
  { name: "strategicMerge", does: "Apply a patch as kubectl does.", kind: "Deployment", args: "{patch: {spec: {strategy: {type: Recreate}}}}" },
  { name: "fluxPatch", does: "Add a patch to a Flux Kustomization.", kind: "Kustomization", args: "{target: {kind: Deployment}, patch: {op: add, path: /spec/replicas, value: 2}}" },
  { name: "helmValues", does: "Add a HelmRelease's values to a Flux Kustomization.", kind: "Kustomization", args: "{name: web, values: {replicaCount: 2}}" },
];

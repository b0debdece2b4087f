// The server's messages name the fields and headers of the API. The page has controls for those, and names them instead.

/** @import { Problem } from "./api.js" */

/**
 * @param {Problem} problem
 * @param {boolean} isPlain
 * @param {string | undefined} step The name of the step that failed while it ran.
 */
export function inPageWords(problem, isPlain, step) {
  if (problem.reason === "UNAUTHENTICATED") {
    return "The server needs credentials. Enter a token at the top of the page, or give your browser a client certificate.";
  }
  if (problem.reason === "NOT_A_RESOURCE_LIST") {
    return "This is no Kubernetes resource, or list of them, with a proper apiVersion and kind. " +
      "Plain YAML takes any other YAML or JSON, such as Helm values.";
  }
  if (problem.reason === "INVALID_REQUEST" && isPlain && (step === "rename" || step === "setNamespace")) {
    return `${step} needs to know Kubernetes' kinds, so it cannot run with Plain YAML.`;
  }
  return problem.message;
}

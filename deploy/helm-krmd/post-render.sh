# Runs the pipeline file that the first argument names on Helm's manifests. Other arguments are flags of `krmctl run`.
# Helm hides a plugin's standard error, so krmctl's messages go to the terminal and to a log instead.

log=${KRMD_HELM_LOG:-${XDG_CACHE_HOME:-$HOME/.cache}/krmd/helm.log}

if [ -z "$1" ]; then
	messages='krmd: name a pipeline file with --post-renderer-args'
	status=2
else
	# The manifests go straight to Helm through descriptor 3, and only the messages are captured.
	exec 3>&1
	messages=$(krmctl run -f "$@" 2>&1 >&3)
	status=$?
fi

# A missing terminal or a log that cannot be written must not change the outcome.
if [ -n "$messages" ]; then
	printf '%s\n' "$messages" >/dev/tty
	umask 077
	mkdir -p -- "$(dirname -- "$log")"
	printf '== %s, pipeline %s, exit status %s\n%s\n' "$(date -u +%Y-%m-%dT%H:%M:%SZ)" "${1:-none}" "$status" "$messages" >>"$log"
fi
exit "$status"

# Render the application in one call. Usage: nu render.nu URL list.yaml pipeline.yaml
def main [url: string, list: path, pipeline: path] {
    # With --raw the list stays text, so its comments survive.
    let request = {resourceList: (open --raw $list | decode utf-8), steps: (open $pipeline).steps}
    let answer = http post --allow-errors --content-type application/json $"($url)/v1/run" $request
    if "message" in $answer {
        error make --unspanned {msg: $answer.message}
    }
    $answer.warnings | each { print --stderr $"warning: ($in)" }
    print --no-newline $answer.resourceList
}

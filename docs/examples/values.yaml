# Values for the shop's chart.
image:
  repository: example.org/web
  tag: "1.9"   # bumped by CI

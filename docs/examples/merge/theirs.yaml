replicas: 1
# Needs the new schema.
image: web:2.0

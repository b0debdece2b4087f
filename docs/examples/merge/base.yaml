replicas: 1
image: web:1.9

replicas: 3   # for the sales
image: web:1.9

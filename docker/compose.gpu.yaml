# Beside compose.yaml, this gives the worker an NVIDIA GPU. The host needs NVIDIA's container toolkit.
services:
  worker:
    build:
      args:
        TORCH_INDEX_URL: ""
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

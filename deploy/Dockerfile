# `make image` builds the two static programs, and uses their folder as the context.
FROM scratch
COPY krmd krmctl /usr/local/bin/
ENV PATH=/usr/local/bin KRMD_HTTP_ADDR=:8080 KRMD_GRPC_ADDR=:9090
USER 65532:65532
EXPOSE 8080 9090
ENTRYPOINT ["/usr/local/bin/krmd"]

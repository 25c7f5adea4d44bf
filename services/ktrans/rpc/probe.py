"""`python -m ktrans.rpc.probe HOST:PORT` exits with 0 if the service there is ready. Compose has no gRPC probe."""

import sys

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

SECONDS = 5


def is_serving(address: str) -> bool:
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        try:
            return HealthStub(channel).Check(HealthCheckRequest(), SECONDS).status == HealthCheckResponse.SERVING
        except grpc.RpcError:
            return False


if __name__ == "__main__":
    sys.exit(not is_serving(sys.argv[1]))

"""The six services as six processes."""

import signal
from concurrent.futures import Future
from contextlib import ExitStack
from types import SimpleNamespace

import grpc
import numpy as np
import pytest
import trustme
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from ktrans.client import Client
from ktrans.contracts import wire
from ktrans.contracts.orchestrator import OrchestratorApi
from ktrans.errors import ServiceError
from ktrans.pipeline.stages import CONTRACTS
from ktrans.rpc.client import open_channel
from ktrans.rpc.methods import methods, service_name
from tests.rpc.lecture import MEMORY, embedded, make_lecture, output, pixels, script_of, submit, translations
from tests.rpc.processes import SECRET, STAGES, Service, ktrans, settings, start_all, until

NAMES = ("orchestrator", *STAGES)
each_service = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    folder = tmp_path_factory.mktemp("six")
    shared = settings(store=folder / "store", secret=SECRET, grace_seconds=600)
    services = {name: Service(name, folder, shared) for name in STAGES}
    addresses = settings(**{name: service.address for name, service in services.items()})
    services["orchestrator"] = Service("orchestrator", folder, shared | addresses)
    token = ktrans("token", "create", variables=shared).stdout.strip()
    with ExitStack() as stack:
        start_all(stack, services.values())
        client = stack.enter_context(Client(services["orchestrator"].address, token))
        lecture = make_lecture(folder)
        job = submit(client, lecture)
        (folder / "served.mp4").write_bytes(output(client, job))
        yield SimpleNamespace(**locals())


@pytest.fixture
def service(six, name):
    """With a channel, its caller's metadata, and the first of its calls that has one request and one response."""
    found = six.services[name]
    found.metadata = [("authorization", f"Bearer {six.token if name == 'orchestrator' else SECRET}")]
    found.methods = methods(name, CONTRACTS.get(name, OrchestratorApi))
    found.method = next(each for each in found.methods if not each.gives_stream)
    with open_channel(found.address) as found.channel:
        yield found


def held_call(service, release, timeout=None):
    """A call that is in flight until `release` gives its request."""

    def requests():
        yield release.result()

    call = service.channel.stream_unary(f"/{service.method.service}/{service.method.name}")
    return call.future(requests(), timeout, service.metadata)


def in_flight(service):
    return service.metric("ktrans_rpc_in_flight", method=service.method.name)


def test_a_job_across_six_processes_equals_the_embedded_one(six):
    script, frames = embedded(six.lecture)
    assert translations(script) == MEMORY
    assert script_of(six.client, six.job) == script
    assert np.array_equal(pixels(six.folder / "served.mp4"), frames)


@each_service
def test_the_jobs_id_is_in_the_log_of(service, six):
    lines = service.logged("ended" if service.name == "orchestrator" else "call")
    assert (service.name, six.job.id) in {(line["service"], line.get("job_id")) for line in lines}
    assert SECRET not in service.log.read_text() and six.token not in service.log.read_text()


@each_service
def test_a_histogram_counts_the_calls_to(service):
    served = [line for line in service.logged("call") if line["code"] == "OK"]
    assert 0 < len(served) == service.calls() == service.metric("ktrans_rpc_seconds_bucket", code="OK", le="+Inf")
    logged_seconds = sum(line["seconds"] for line in served)
    assert service.metric("ktrans_rpc_seconds_sum", code="OK") == pytest.approx(logged_seconds, abs=0.01)


@each_service
def test_health_needs_no_token_at(service):
    for asked in ("", service_name(service.name)):
        assert (
            HealthStub(service.channel).Check(HealthCheckRequest(service=asked)).status == HealthCheckResponse.SERVING
        )


@each_service
def test_reflection_describes(service):
    asked = [
        ServerReflectionRequest(list_services=""),
        ServerReflectionRequest(file_containing_symbol=service.method.service),
    ]
    listed, described = ServerReflectionStub(service.channel).ServerReflectionInfo(
        iter(asked), metadata=service.metadata
    )
    assert service.method.service in [each.name for each in listed.list_services_response.service]
    own = wire.descriptors().FindServiceByName(service.method.service).file.serialized_pb
    assert own in described.file_descriptor_response.file_descriptor_proto


@each_service
@pytest.mark.parametrize("metadata", [[], [("authorization", "Bearer something else")]], ids=["none", "wrong"])
def test_a_stranger_gets_nothing_from(service, metadata):
    for method in service.methods:
        call = service.channel.unary_stream(f"/{method.service}/{method.name}")(b"", metadata=metadata)
        assert call.code() is grpc.StatusCode.UNAUTHENTICATED
    with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
        ProtoReflectionDescriptorDatabase(service.channel).get_services()


@each_service
def test_bytes_that_are_no_request_are_invalid_at(service):
    with pytest.raises(grpc.RpcError, match="INVALID_ARGUMENT"):
        service.channel.unary_unary(f"/{service.method.service}/{service.method.name}")(
            b"\xff", metadata=service.metadata
        )


@each_service
def test_a_deadline_ends_a_call_on_both_sides_at(service):
    grpc.channel_ready_future(service.channel).result()
    never = Future()
    assert held_call(service, never, timeout=1).code() is grpc.StatusCode.DEADLINE_EXCEEDED
    never.set_result(b"")
    until(lambda: service.calls(code="DEADLINE_EXCEEDED") + service.calls(code="CANCELLED"))
    assert in_flight(service) == 0


def test_tls_is_a_setting(tmp_path):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    files = {
        "tls_ca": authority.cert_pem,
        "tls_cert": certificate.cert_chain_pems[0],
        "tls_key": certificate.private_key_pem,
    }
    for name, pem in files.items():
        pem.write_to_path(tmp_path / name)
    trustme.CA().cert_pem.write_to_path(tmp_path / "another")
    shared = settings(store=tmp_path, **{name: tmp_path / name for name in files})
    stage = Service("keyframes", tmp_path, shared)
    server = Service("orchestrator", tmp_path, shared | settings(keyframes=stage.address))
    token = ktrans("token", "create", variables=shared).stdout.strip()
    with ExitStack() as stack:
        start_all(stack, [stage, server])
        for trusted in (None, tmp_path / "another"):
            with Client(server.address, token, tls_ca=trusted) as client, pytest.raises(ServiceError):
                client.course("Algorithms")
        with Client(server.address, token, tls_ca=tmp_path / "tls_ca") as client:
            assert output(client, submit(client, make_lecture(tmp_path)))
        assert stage.calls(method="Scan") == 1


@pytest.mark.parametrize("name", STAGES)
def test_off_loopback_a_stage_will_not_start_without_the_secret(name):
    result = ktrans("serve", name, "--listen=0.0.0.0:0", "--metrics=127.0.0.1:0", check=False)
    assert result.returncode == 2 and "KTRANS_SECRET" in result.stderr


def test_two_servers_cannot_share_a_port(six):
    result = ktrans(
        "serve", "fusion", f"--listen={six.services['fusion'].address}", "--metrics=127.0.0.1:0", check=False
    )
    assert result.returncode == 2 and "in use" in result.stderr


@each_service
def test_sigterm_turns_health_off_and_lets_a_call_finish_at(service):
    """It comes last, since it leaves the service stopped."""
    request = Future()
    call = held_call(service, request)
    until(lambda: in_flight(service))
    service.signal(signal.SIGTERM)
    with open_channel(service.probes) as probes:
        until(lambda: HealthStub(probes).Check(HealthCheckRequest()).status == HealthCheckResponse.NOT_SERVING)
    assert not call.done()
    request.set_result(b"")
    # An empty request is a mistake to some services, which they can only say if they are still there.
    assert call.code() in (grpc.StatusCode.OK, grpc.StatusCode.INVALID_ARGUMENT), call.details()
    assert service.process.wait() == 0

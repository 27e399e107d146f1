from config.servers.ports import LOOPBACK, free_port, require_free


def test_a_free_port_is_not_given_out_again_before_its_server_has_had_time_to_take_it():
    ports = [free_port() for _ in range(400)]
    assert len(set(ports)) == len(ports)
    require_free(LOOPBACK, ports[0])

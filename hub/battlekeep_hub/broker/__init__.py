"""The embedded broker: MQTT 3.1, 3.1.1 and 5, for one table's logins and topics.

It is our own, because a laptop must get it from pip alone, and amqtt, the maintained broker for Python, gives no answer
to MQTT 3.1 or 5, mishandles a shared client id, and limits neither packets nor logins. Battlekeep's delivery is
end to end, so this one can leave out what makes a broker large: it stores no message, either as retained or for a
client that is away. `tests/broker` holds it and Mosquitto to the same behaviour.

`server` owns the sockets, `router` answers the packets, `client` is one connection, and `packets` is the wire format.
"""

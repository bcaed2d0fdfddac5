"""MQTT: topics, connections, publishing, and the embedded broker."""

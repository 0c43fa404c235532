"""server.py REQUEST_COUNT TABLE.npy: the peer of drivers/server.js, with NumPy behind Python's HTTP server."""

import io
import json
import math
import sys
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np


class CosineDeltaHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        vectors = np.load(io.BytesIO(self.rfile.read(int(self.headers["Content-Length"]))))
        vectors /= vectors.sum(axis=1, keepdims=True)
        vectors -= vectors.mean(axis=0)
        vectors /= vectors.std(axis=0, ddof=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        distances = vectors @ vectors.T
        np.subtract(1, distances, out=distances)
        self.send_response_only(200)
        self.send_header("Content-Length", distances.nbytes)
        self.end_headers()
        self.wfile.write(distances.data)


request_count, table_path = sys.argv[1:]
server = HTTPServer(("127.0.0.1", 0), CosineDeltaHandler)
Thread(target=server.serve_forever, daemon=True).start()
with open(table_path, "rb") as file:
    table_bytes = file.read()
connection = HTTPConnection(*server.server_address)
for _ in range(int(request_count)):
    connection.request("POST", "/", table_bytes)
    response_cells = np.frombuffer(connection.getresponse().read())
row_length = math.isqrt(len(response_cells))
print(json.dumps(response_cells[-row_length:].tolist()))

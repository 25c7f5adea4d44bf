"""Prints the OpenAPI description, from which the page's types are made."""

import json

from ktrans.gateway.app import build_app

if __name__ == "__main__":
    print(json.dumps(build_app(None).openapi()))

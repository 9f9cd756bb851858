"""Call yuyi's tools with the official MCP client (pip install mcp).

Usage: mcp_client.py [URL]
Without URL it starts `yuyi mcp`; with one, such as http://127.0.0.1:8390/mcp, it uses that server.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def main() -> None:
    server = sys.argv[1] if sys.argv[1:] else StdioServerParameters(command="yuyi", args=["mcp"], env=dict(os.environ))
    async with Client(server) as client:
        print(len((await client.list_tools()).tools), "tools")
        tagged = (await client.call_tool("tag", {"text": "She sat on the bank of the river."})).structured_content
        bank = next(token for token in tagged["result"][0]["tokens"] if token["text"] == "bank")
        shown = (await client.call_tool("wordnet_show", {"word": bank["sense"]})).structured_content
        print(bank["sense"], bank["p"], shown["result"]["senses"][0]["definition"])
        print("from:", tagged["command"])


asyncio.run(main())

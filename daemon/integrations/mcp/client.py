"""A thin wrapper round the MCP SDK's client, which no other module uses directly."""

import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError
from mcp_types import INVALID_PARAMS, EmbeddedResource, ResourceLink, TextContent, TextResourceContents

from harken.config.links import McpServer
from harken.daemon.integrations.mcp import stdio
from harken.daemon.integrations.mcp.results import ToolResult
from harken.daemon.net import faults, web
from harken.daemon.net.link import LinkDown
from harken.daemon.net.secrets import secret

MOST_PAGES = 50


class McpSession:
    """An open connection to an MCP server, which lists and calls its tools."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def tools(self) -> AsyncIterator[dict[str, Any]]:
        cursors: list[str | None] = [None]
        names = set()
        while len(cursors) <= MOST_PAGES:
            try:
                page = await self._client.list_tools(cursor=cursors[-1])
            except MCPError as error:
                if cursors[-1] == "" and error.code == INVALID_PARAMS:
                    return
                raise
            for tool in (tool for tool in page.tools if tool.name not in names):
                names.add(tool.name)
                yield {
                    "name": tool.name,
                    "description": tool.description or tool.title or "",
                    "schema": tool.input_schema,
                    "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
                }
            # An empty cursor is a cursor. A server that means "no more" by it repeats or refuses it.
            if page.next_cursor in cursors:
                return
            cursors.append(page.next_cursor)

    async def call(self, name: str, arguments: dict[str, object]) -> ToolResult:
        """Cancelling this tells the server to stop."""
        try:
            result = await self._client.call_tool(name, arguments)
        except ConnectionClosedError:
            raise LinkDown from None  # The transport knows why, and raises that.
        except MCPError as error:  # It has answered, so the link itself is sound.
            return ToolResult([error.message], failed=True)
        texts = [text for text in map(_text, result.content) if text]
        has_media = len(texts) < len(result.content)
        if not texts and result.structured_content is not None:
            texts = [json.dumps(result.structured_content, ensure_ascii=False)]
        return ToolResult(texts, bool(result.is_error), has_media)


def _text(block: object) -> str:
    match block:
        case TextContent(text=text) | EmbeddedResource(resource=TextResourceContents(text=text)):
            return text or " "
        case ResourceLink():
            return block.title or block.name
    return ""


@asynccontextmanager
async def connect(settings: McpServer, table: str) -> AsyncIterator[McpSession]:
    async with AsyncExitStack() as stack:
        if settings.url:
            http = await stack.enter_async_context(web.client(settings, table))
            http.event_hooks["response"].append(_require_a_server)
            # Saying goodbye would wait for a server that has hung.
            line = streamable_http_client(settings.url, http_client=http, terminate_on_close=False)
        else:
            secrets = {name: secret(file, f"{table}.env_files") for name, file in settings.env_files.items()}
            line = stdio.transport(settings.run, settings.env | secrets)
        # A result is only spoken, so its schema does not matter.
        yield McpSession(
            await stack.enter_async_context(Client(line, cache=None, validate_tool_results=False))
        )


async def _require_a_server(response: httpx2.Response) -> None:
    """An MCP server's own 404 is in JSON, and only means that it lacks a method."""
    is_json = "json" in response.headers.get("Content-Type", "")
    if response.request.method == "POST" and response.status_code == httpx2.codes.NOT_FOUND and not is_json:
        raise faults.refused(response.status_code)

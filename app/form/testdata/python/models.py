"""Tools that take pydantic models, served by FastMCP or by the official SDK."""

import sys
from datetime import date, datetime
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field, HttpUrl

if sys.argv[1] == "fastmcp":
    from fastmcp import FastMCP
else:
    from mcp.server.fastmcp import FastMCP

server = FastMCP("models")


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


class Item(BaseModel):
    name: str = Field(min_length=2, max_length=20)
    count: int = Field(gt=0, le=99)
    size: Size = Size.SMALL
    note: str | None = None


class Card(BaseModel):
    kind: Literal["card"]
    expires: date


class Invoice(BaseModel):
    kind: Literal["invoice"]
    days: int = Field(ge=7)


class Folder(BaseModel):
    name: str
    folders: list["Folder"] = []


@server.tool()
def order(items: Annotated[list[Item], Field(min_length=1)], gift: Item | None = None) -> int:
    return len(items) + (gift is not None)


@server.tool()
def pay(method: Annotated[Card | Invoice, Field(discriminator="kind")]) -> str:
    return method.kind


@server.tool()
def store(root: Folder, labels: dict[str, int] | None = None) -> str:
    return f"{root.name} {labels}"


@server.tool()
def schedule(job: UUID, at: datetime, notify: HttpUrl | None = None) -> str:
    return f"{job} {at} {notify}"


@server.tool()
def locate(point: tuple[float, float], unit: Literal["km", "mi"] = "km") -> str:
    return f"{point} {unit}"


server.run()

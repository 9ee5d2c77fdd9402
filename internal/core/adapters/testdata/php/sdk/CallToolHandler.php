<?php

namespace Mcp\Server\Handler\Request;

use Mcp\Schema\Content\TextContent;
use Mcp\Schema\JsonRpc\Error;
use Mcp\Schema\JsonRpc\Response;
use Mcp\Schema\Result\CallToolResult;

final class CallToolHandler
{
    public function __construct(private readonly object $registry, private readonly object $referenceHandler)
    {
    }

    public function handle($request, $session)
    {
        $reference = $this->registry->tools[$request->name] ?? null;
        if ($reference === null) {
            return new Error($request->getId(), -32602, 'Tool not found.');
        }
        try {
            $text = $this->referenceHandler->handle($reference, $request->arguments);
            return new Response($request->getId(), new CallToolResult([new TextContent($text)]));
        } catch (\Throwable) {
            return new Error($request->getId(), -32603, 'Error while executing tool');
        }
    }
}

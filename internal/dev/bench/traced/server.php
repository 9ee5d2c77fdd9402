<?php

// The PHP server of the benchmark's row "trace". Its argument is the number of listeners.
// It runs on the tests' stand-in for the SDK, unless MCPLOUPE_PHP_AUTOLOAD names a Composer autoloader.

declare(strict_types=1);

use Mcp\Event\RequestEvent;
use Mcp\Server;
use Mcp\Server\Transport\StdioTransport;
use Symfony\Component\EventDispatcher\EventDispatcher;

require getenv('MCPLOUPE_PHP_AUTOLOAD') ?: __DIR__ . '/../../../core/adapters/testdata/php/sdk/autoload.php';

final class Tools
{
    public function echo(string $message): string
    {
        return "Echo: $message";
    }
}

$dispatcher = new EventDispatcher();
for ($number = 0; $number < (int) $argv[1]; $number++) {
    $dispatcher->addListener(RequestEvent::class, static fn () => null);
}

$server = Server::builder()
    ->setServerInfo('bench', '1')
    ->setEventDispatcher($dispatcher)
    ->addTool([Tools::class, 'echo'], 'echo')
    ->build();
exit($server->run(new StdioTransport()));

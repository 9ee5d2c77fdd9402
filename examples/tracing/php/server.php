<?php

// An MCP server on mcp/sdk, with three listeners on Symfony's event dispatcher. Run composer install first.
//
//     php server.php             serves stdio
//     php -S 127.0.0.1:8000      serves http://127.0.0.1:8000/server.php

declare(strict_types=1);

use Example\Listeners;
use Example\Tools;
use Http\Discovery\Psr17Factory;
use Mcp\Event\RequestEvent;
use Mcp\Server;
use Mcp\Server\Session\FileSessionStore;
use Mcp\Server\Transport\StdioTransport;
use Mcp\Server\Transport\StreamableHttpTransport;
use Symfony\Component\EventDispatcher\EventDispatcher;

require getenv('MCPLOUPE_PHP_AUTOLOAD') ?: __DIR__ . '/vendor/autoload.php';
require __DIR__ . '/Listeners.php';
require __DIR__ . '/Tools.php';

$listeners = new Listeners();
$dispatcher = new EventDispatcher();
$dispatcher->addListener(RequestEvent::class, $listeners->shout(...), 30);
$dispatcher->addListener(RequestEvent::class, $listeners->slow(...), 20);
$dispatcher->addListener(RequestEvent::class, $listeners->guard(...), 10);

$builder = Server::builder()
    ->setServerInfo('php-example', '1.0.0')
    ->setEventDispatcher($dispatcher)
    ->addTool([Tools::class, 'echo'], 'echo')
    ->addTool([Tools::class, 'crash'], 'crash');

if (PHP_SAPI === 'cli') {
    exit($builder->build()->run(new StdioTransport()));
}

$builder->setSession(new FileSessionStore(sys_get_temp_dir() . '/php-example-sessions'));
$request = (new Psr17Factory())->createServerRequestFromGlobals();
$response = $builder->build()->run(new StreamableHttpTransport($request));
http_response_code($response->getStatusCode());
foreach ($response->getHeaders() as $name => $values) {
    header("$name: " . implode(', ', $values));
}
echo $response->getBody();

<?php

// Gives the SDK a Protocol class in which a hooked method has another name.

foreach (array_column(array_filter(spl_autoload_functions(), 'is_array'), 0) as $loader) {
    if ($loader instanceof Composer\Autoload\ClassLoader) {
        $source = file_get_contents($loader->findFile('Mcp\Server\Protocol'));
        $file = sys_get_temp_dir() . '/Protocol.php';
        file_put_contents($file, str_replace('handleRequest', 'answerRequest', $source));
        $loader->addClassMap(['Mcp\Server\Protocol' => $file]);
    }
}

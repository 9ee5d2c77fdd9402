<?php

if (getenv('MCPLOUPE_ADAPTERS')) require_once getenv('MCPLOUPE_ADAPTERS') . '/php/mcploupe.php';
require __DIR__ . '/server.php';

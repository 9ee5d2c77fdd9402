<?php

$prepended = 'the prepended file ran';

foreach name : ['addressed', 'burst', 'near-latch', 'short', 'spi144', 'spi74', 'split', 'torn']
  scenarios += 'raybox' / name
endforeach

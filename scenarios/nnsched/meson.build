foreach name : ['guarded', 'listing', 'lost-wake-up', 'shipped']
  scenarios += 'nnsched' / name
endforeach

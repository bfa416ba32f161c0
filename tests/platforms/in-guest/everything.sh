sh -e /opt/in-guest/event.sh
sh -e /opt/in-guest/doctor.sh

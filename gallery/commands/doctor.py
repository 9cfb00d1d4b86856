from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "With neither --config nor --state-dir, an installed system is the one that is checked. "
        "The exit status is 0 when all is well, and 1 when something needs mending."
    )


def run(args: Namespace) -> int:
    from gallery.system.doctor import Doctor
    from gallery.system.installed import places

    doctor = Doctor(*places(args.config, args.state_dir))
    faults = 0
    for finding in doctor.findings():
        faults += not finding.well
        print(f"{'ok' if finding.well else 'MEND':5}{finding.topic:13}{finding.sentence}")
    print(f"\nTo mend: {faults}." if faults else "\nAll is well.")
    return min(faults, 1)

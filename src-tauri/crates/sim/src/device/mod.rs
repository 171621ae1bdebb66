//! The device front: adbd on a loopback port, for a real adb server to `adb connect` to.

mod packet;
mod streams;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{AbortHandle, JoinSet};

use self::packet::{AUTH, CNXN, LARGEST_PAYLOAD, Packet, VERSION};
use crate::{Handset, services};

const AUTH_TOKEN: u32 = 1;
const AUTH_PUBLIC_KEY: u32 = 3;

/// A handset's adbd, listening until this is dropped.
///
/// It asks for authorisation until [`Handset::authorise`], hangs up when the handset is
/// unplugged or reboots, and takes calls again once it is back.
pub struct Device {
    address: SocketAddr,
    open_calls: watch::Receiver<usize>,
    task: AbortHandle,
}

impl Device {
    pub async fn listen(handset: &Handset) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let (open, open_calls) = watch::channel(0);
        let task = tokio::spawn(take_calls(listener, handset.clone(), open)).abort_handle();
        Ok(Self {
            address,
            open_calls,
            task,
        })
    }

    /// Where to connect. As text, it is also the serial that the server gives the handset.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Ends once no server is connected.
    pub async fn alone(&self) {
        let _ = self.open_calls.clone().wait_for(|calls| *calls == 0).await;
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn take_calls(listener: TcpListener, handset: Handset, open: watch::Sender<usize>) {
    let mut calls = JoinSet::new();
    loop {
        tokio::select! {
            Some(_) = calls.join_next() => {}
            accepted = listener.accept() => {
                let Ok((socket, _)) = accepted else { return };
                calls.spawn(answer(socket, handset.clone()));
            }
        }
        open.send_replace(calls.len());
    }
}

async fn answer(socket: TcpStream, handset: Handset) {
    tokio::select! {
        biased;
        () = handset.next_cut() => {}
        _ = talk(socket, &handset) => {}
    }
}

async fn talk(socket: TcpStream, handset: &Handset) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let mut socket = BufReader::new(socket);
    while Packet::read(&mut socket).await?.command != CNXN {}
    if !handset.read(|state| state.authorised) {
        ask_for_authorisation(&mut socket, handset).await?;
    }
    let banner = handset.read(|state| {
        let [name, model, device] = services::names(state);
        let features = services::features(state);
        format!(
            "device::ro.product.name={name};ro.product.model={model};\
             ro.product.device={device};features={features}"
        )
    });
    socket
        .write_all(&Packet::new(CNXN, [VERSION, LARGEST_PAYLOAD], banner).into_bytes())
        .await?;
    streams::serve(socket, handset).await
}

/// Turns down each signature until the server offers its key, and then shows the prompt.
async fn ask_for_authorisation(
    socket: &mut BufReader<TcpStream>,
    handset: &Handset,
) -> io::Result<()> {
    loop {
        socket
            .write_all(&Packet::new(AUTH, [AUTH_TOKEN, 0], [0x5a; 20]).into_bytes())
            .await?;
        if let Packet {
            command: AUTH,
            args: [AUTH_PUBLIC_KEY, _],
            ..
        } = Packet::read(socket).await?
        {
            break;
        }
    }
    let mut link = handset.link();
    while !handset.read(|state| state.authorised) {
        tokio::select! {
            _ = link.changed() => {}
            // The server says nothing while it waits, so this is it hanging up.
            _ = socket.read_u8() => return Err(io::ErrorKind::ConnectionAborted.into()),
        }
    }
    Ok(())
}
